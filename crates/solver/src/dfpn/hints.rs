//! Telling the machine how the table will be used. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

/// Asks for huge pages, without which nearly every probe of a large table also misses the TLB.
pub(super) fn ask_for_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is empty or lies within `memory`, and this advice changes no content.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
    let _ = memory;
}
