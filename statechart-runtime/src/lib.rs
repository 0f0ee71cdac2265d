//! The types that generated machines name.

#![no_std]
