//! What both searches read from a policy's logits.

/// The most by which a logit counts as trailing the best. It keeps what is derived from a move
/// that the policy rules out finite, and far below the bonuses that alpha-beta's root adds.
const MOST_DEFICIT: f32 = 16.0;

/// No logit is NaN, and `f32::max` would spend most of its time allowing for one.
#[inline(always)]
pub(crate) fn greatest(logits: &[f32]) -> f32 {
    logits.iter().fold(f32::MIN, |best, &logit| if logit > best { logit } else { best })
}

/// How far each logit trails the best.
#[inline(always)]
pub(crate) fn deficits(logits: &[f32]) -> impl Iterator<Item = f32> + Clone {
    let best = greatest(logits);
    logits.iter().map(move |logit| (best - logit).min(MOST_DEFICIT))
}
