//! Colouring a program.

use crate::present::highlight::{SyntaxClass, tokens};
use fastrand::Rng;

#[test]
fn each_sort_of_token_is_found() {
    let coloured: Vec<_> =
        tokens(r#"await f("a\"//", 12) // b"#).into_iter().filter(|(token, _)| *token != SyntaxClass::Plain).collect();
    let string = (SyntaxClass::String, r#""a\"//""#);
    let comment = (SyntaxClass::Comment, "// b");
    assert_eq!(
        coloured,
        [(SyntaxClass::Keyword, "await"), (SyntaxClass::Function, "f"), string, (SyntaxClass::Number, "12"), comment]
    );
}

#[test]
fn the_pieces_of_any_source_join_up_to_it() {
    let pieces = ["/", "*", "#", "\"", "'", "`", "\\", "\n", " ", "\t", "(", "if", "x", "1", "中", "👩", "é"];
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let source: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(tokens(&source).into_iter().map(|(_, piece)| piece).collect::<String>(), source);
    }
}
