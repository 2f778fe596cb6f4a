mod parsing;
mod rules;
