//! Makes the trained weights: the NLI model's adapters (the reader), HRED's GRU (the scorer), and GPT-2's adapters.

mod answers;
mod descent;
mod examples;
mod generator;
mod reader;
mod scorer;
mod syllabus;
mod transcripts;
mod wording;

pub use answers::{Answered, read_answers};
pub use descent::{Journal, Run};
pub use examples::{Corpus, Lesson};
pub use generator::{train_generator, train_retriever};
pub use reader::train_reader;
pub use scorer::train_scorer;
pub use transcripts::{Transcript, Turns};
pub use wording::train_wording;
