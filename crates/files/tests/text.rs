//! Text as people save it.

use std::io;

use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
use loa_files::TextReader;

fn read(bytes: &[u8]) -> io::Result<String> {
    io::read_to_string(TextReader::new(bytes, 4 << 20))
}

#[test]
fn every_encoding_and_line_end_gives_the_same_text_across_chunks() {
    // Shifting the text puts each character and line end on a chunk's edge.
    for shift in 0..11 {
        let text = "x ".repeat(130_000) + &" ".repeat(shift) + &"Zoë €\n".repeat(400);
        for line_end in ["\n", "\r\n", "\r"] {
            let saved = text.replace('\n', line_end);
            let mut files = vec![WINDOWS_1252.encode(&saved).0.into_owned()];
            for form in [format!("\u{feff}{saved}"), saved] {
                if shift == 0 {
                    files.push(form.encode_utf16().flat_map(u16::to_le_bytes).collect());
                    files.push(form.encode_utf16().flat_map(u16::to_be_bytes).collect());
                }
                files.push(form.into_bytes());
            }
            for (index, file) in files.iter().enumerate() {
                assert!(read(file).unwrap() == text, "{shift} {line_end:?} {index}");
            }
        }
    }
}

#[test]
fn windows_1252_reads_right_however_short_or_repetitive() {
    let words = "Zoë Muñoz Conceição Größe Þórður Žižek Œuvre naïve ÅÄÖ ½-½ c1×a3 “x” £5 ©2020";
    let high: Vec<u8> = (0x80..=0xff).collect();
    let high = WINDOWS_1252.decode(&high).0;
    let letters = high.chars().filter(|c| !c.is_control());
    let each = letters.flat_map(|c| [format!("{c}"), format!("{c}ab"), format!("Ab{c}de")]);
    for word in words.split(' ').map(str::to_owned).chain(each) {
        for text in [word.clone(), format!("a,{word},black\n").repeat(300)] {
            assert!(read(&WINDOWS_1252.encode(&text).0).unwrap() == text, "{word}");
        }
    }
}

#[test]
fn joined_files_keep_each_its_own_encoding() {
    let cyrillic = WINDOWS_1251.encode("Александр\n").0;
    let parts = [&b"Ren\xe9\n"[..], "\u{feff}René\n".as_bytes(), &cyrillic];
    assert_eq!(read(&parts.concat()).unwrap(), "René\nRené\nАлександр\n");
}

#[test]
fn binary_and_endless_input_is_refused() {
    let binary = read(b"PK\x03\x04\x14\0\0\0\x08\0").unwrap_err();
    assert!(binary.to_string().contains("not a text file"));
    let endless = io::read_to_string(TextReader::new(io::repeat(b'a'), 1 << 20));
    assert!(endless.unwrap_err().to_string().contains("limit of 1 MB"));
}
