//! Solving for a setting.
