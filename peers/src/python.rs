//! Runs the peers that are Python packages.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use impel::World2;
use impel_bench::Result;

/// Sends each body's position and velocity to a script, which answers with the seconds that its steps took.
pub fn time(name: &str, arguments: [&str; 2], world: &World2) -> Result<f64> {
    let mut script = Command::new("python3")
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
        .args(arguments)
        .env("OMP_NUM_THREADS", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = std::io::BufWriter::new(script.stdin.take().ok_or("the script has no input")?);
    let sent = world.bodies().try_for_each(|body| {
        let ([x, y], [vx, vy]) = (body.position().to_array(), body.velocity().to_array());
        writeln!(input, "{x} {y} {vx} {vy}")
    });
    drop(input);
    let output = String::from_utf8(script.wait_with_output()?.stdout)?;
    let seconds = sent.ok().and(output.trim().parse().ok());
    Ok(seconds.ok_or(format!("{name} failed; it needs `pip install pyrvo jupedsim pytreegrav`"))?)
}
