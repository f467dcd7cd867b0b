//! Not measured yet.

pub fn run() -> crate::Result<()> {
    Ok(())
}
