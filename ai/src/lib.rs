//! Gavel's bots: a view goes in, inputs and intents come out.
