//! The simulation's behaviour, through its public interface and in virtual time.

mod data;
