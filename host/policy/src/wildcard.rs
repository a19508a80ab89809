//! The one wildcard that grants know.

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters. It never
/// backtracks, since a plugin chooses both the patterns that it wants and the text.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    between
        .and_then(|between| {
            middle
                .split('*')
                .try_fold(between, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    fn by_definition(pattern: &[u8], text: &[u8]) -> bool {
        match pattern.split_first() {
            None => text.is_empty(),
            Some((b'*', rest)) => (0..=text.len()).any(|skip| by_definition(rest, &text[skip..])),
            Some((byte, rest)) => text.first() == Some(byte) && by_definition(rest, &text[1..]),
        }
    }

    fn words(alphabet: &str, longest: usize) -> Vec<String> {
        let mut all = vec![String::new()];
        for length in 0..longest {
            let stems: Vec<String> = all
                .iter()
                .filter(|word| word.len() == length)
                .cloned()
                .collect();
            all.extend(
                stems
                    .iter()
                    .flat_map(|stem| alphabet.chars().map(move |c| format!("{stem}{c}"))),
            );
        }
        all
    }

    #[test]
    fn it_agrees_with_the_definition_on_every_short_input() {
        let texts = words("ab", 5);
        for pattern in words("ab*", 5) {
            for text in &texts {
                assert_eq!(
                    fits(&pattern, text),
                    by_definition(pattern.as_bytes(), text.as_bytes()),
                    "{pattern} {text}"
                );
            }
        }
    }
}
