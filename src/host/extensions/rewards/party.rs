//! The size of a dropped stack, by the creature's level and the number of players near it.

/// Binary arithmetic can land this far under an exact half, relative to the value.
const TOLERANCE: f64 = 1e-13;

/// Zero players count as one. A half rounds up.
pub fn reward(base: f64, level: f64, players: f64, player_bonus: f64, level_bonus: f64) -> f64 {
    let exact = base * (1.0 + (level - 1.0) * level_bonus) * (1.0 + player_bonus * (players.max(1.0) - 1.0));
    (exact + 0.5 + (exact * TOLERANCE).min(1e-3)).floor()
}

/// Whether two points are at most `radius` apart.
pub fn within(a: [f64; 3], b: [f64; 3], radius: f64) -> bool {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>() <= radius * radius
}
