//! Turns an editor's file into a Gavel level. A reader for each format gives a `Scene`, and the
//! game's import table says what its entities become.

mod scene;
