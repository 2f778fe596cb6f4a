//! Intervals of numbers.

/// Includes both ends. An end that is left out is stored as the next float inward.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub const ALL: Self = Self { low: f64::MIN, high: f64::MAX };

    pub fn around(value: f64, margin: f64) -> Self {
        Self { low: value - margin, high: value + margin }
    }

    pub fn shared(self, other: Self) -> Option<Self> {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }.unless_empty()
    }

    pub fn meets(self, others: &[Self]) -> bool {
        others.iter().any(|&other| self.shared(other).is_some())
    }

    pub fn without(self, holes: impl IntoIterator<Item = Self>) -> Vec<Self> {
        holes.into_iter().fold(vec![self], |rest, hole| {
            let sides =
                [Self { high: hole.low.next_down(), ..Self::ALL }, Self { low: hole.high.next_up(), ..Self::ALL }];
            rest.iter().flat_map(|span| sides.map(|side| span.shared(side))).flatten().collect()
        })
    }

    pub fn whole_numbers(self) -> Option<Self> {
        Self { low: self.low.ceil(), high: self.high.floor() }.unless_empty()
    }

    fn unless_empty(self) -> Option<Self> {
        (self.low <= self.high).then_some(self)
    }
}
