//! Measures what a mod does to a tower's income, for each value of a configuration key.
//!
//! `cargo run --example income`

use towerhost::{Event, Host, Severity};

fn main() -> towerhost::Result<()> {
    for factor in 1..=3 {
        let host = Host::builder()
            .set("factor", factor)
            .on_event(|event| match event {
                Event::Finding(finding) if finding.severity > Severity::Note => {
                    eprintln!("{}: {}", finding.code, finding.message)
                }
                _ => {}
            })
            .load([concat!(env!("CARGO_MANIFEST_DIR"), "/mods/floor-reward-scaling")])?;

        for floor in 0..=20 {
            host.spawn_user(floor, &[("daily_rate", 400.into())])?;
        }
        host.set(host.world(), "player_cash_balance", 0)?;
        host.end_day()?;
        println!("factor {factor}: {} a day", host.get(host.world(), "player_cash_balance")?);
    }
    Ok(())
}
