//! A command line as words, whether it was written for Unix or for Windows.

/// What a backslash escapes. Before anything else it is part of a Windows path.
const ESCAPABLE: &str = " \t\n\"'\\$`()&;|<>*?";
/// Stands for a backslash that is kept. No argument can hold one.
const KEPT: &str = "\0";

/// Splits as a shell would, but keeps the backslashes of paths. `None` if a quote is not closed.
pub(super) fn split(command: &str) -> Option<Vec<String>> {
    let mut masked = String::new();
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            masked.push(letter);
            continue;
        }
        let starts_word = masked.is_empty() || masked.ends_with([' ', '"']);
        match letters.next_if(|&next| ESCAPABLE.contains(next)) {
            // A network path, as in `\\server\share`.
            Some('\\') if starts_word => masked.extend([KEPT; 2]),
            Some(escaped) => masked.extend([letter, escaped]),
            None => masked.push_str(KEPT),
        }
    }
    Some(shlex::split(&masked)?.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_backslashes_and_escapes_still_escape() {
        for (command, words) in [
            (r"python engines\my.py -v", r"python|engines\my.py|-v"),
            (r"..\_b\é.exe --dir C:\nets\", r"..\_b\é.exe|--dir|C:\nets\"),
            (r#""C:\Program Files\e.exe" 'a\\b\' c"#, r"C:\Program Files\e.exe|a\\b\|c"),
            (r#"\\host\share\e.exe "\\host\a b""#, r"\\host\share\e.exe|\\host\a b"),
            (r"./my\ engine\ \(2\) a\\b", r"./my engine (2)|a\b"),
            (r#"sh -c "echo \"\$0\"""#, r#"sh|-c|echo "$0""#),
        ] {
            assert_eq!(split(command).unwrap().join("|"), words);
        }
        assert_eq!(split("python bob's.py"), None);
    }
}
