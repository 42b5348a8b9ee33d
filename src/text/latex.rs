//! Keeping users' text as text in LaTeX.

/// LaTeX that prints `text`, with no package, under pdfLaTeX, XeLaTeX or LuaLaTeX. Where pdfLaTeX
/// may have no glyph for a character, it prints the code point, such as `[U+4E2D]`.
pub(crate) fn as_latex(text: &str) -> String {
    let mut latex = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', letter]),
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"\textasciitilde{}",
            '<' => latex += r"\textless{}",
            '>' => latex += r"\textgreater{}",
            '|' => latex += r"\textbar{}",
            '"' => latex += r"\texttt{\char34}",
            // Braces stop ligatures such as `--`, and keep `[` or `*` from joining a command before.
            '-' | '`' | '\'' | '[' | ']' | '*' => latex.extend(['{', letter, '}']),
            _ if letter.is_control() => latex.push(' '),
            ' '..='~' | 'À'..='ÿ' if !"ÐÞðþ".contains(letter) => latex.push(letter),
            _ => {
                let code = u32::from(letter);
                latex += &format!(r"\ifdefined\Umathcode {letter}\else{{[U+{code:04X}]}}\fi{{}}");
            }
        }
    }
    latex
}
