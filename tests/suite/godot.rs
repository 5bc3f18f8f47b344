//! Tests of godot.
