//! `cargo bench -p impel-bench -- [--scenes FOLDER] [NAME…]`

fn main() -> impel_bench::Result<()> {
    // `cargo test --all-targets` runs this too, but without the flag.
    if std::env::args().any(|argument| argument == "--bench") {
        impel_bench::run(&impel_bench::BENCHMARKS)?;
    }
    Ok(())
}
