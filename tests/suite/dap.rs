//! Tests of dap.
