//! Runs each Rust example in the manual as a doctest.

macro_rules! pages {
    ($($name:ident: $path:literal),* $(,)?) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    games: "docs/games.md",
    library: "docs/library.md",
    queries: "docs/queries.md",
    routes: "docs/routes.md",
    snapshots: "docs/snapshots.md",
    structures: "docs/structures.md",
    tutorial: "docs/tutorial.md",
}
