#![no_main]

plugyard_fuzz::target!(manifest);
