//! The pieces of triangles in each cell of a tile, merged as they arrive.

use crate::{
    Arrange,
    columns::{MAX_HEIGHT, MAX_RUNS, Runs, RunsBuilder, Solid, TILE_CELLS, UNITS},
};

/// Pieces this close, in lattice units, are one solid.
const JOIN: i32 = UNITS / 16;
const ALL_CORNERS: u8 = 0b1111;
const END: u32 = u32::MAX;
/// A new piece is held against so many of the latest in its cell, and against the rest at the end.
/// Otherwise the time would grow with the square of the number of storeys.
const RECENT: usize = 8;

/// What one or more triangles fill of one cell.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub solid: Solid,
    /// The highest point within the cell.
    pub peak: i32,
    /// A bit for each corner of the cell that the top covers.
    pub corners: u8,
}

impl Fragment {
    /// Which of two overlapping pieces is on top. Where a wall or a slope ends at a floor's height,
    /// the floor is.
    #[inline]
    fn rank(&self) -> i32 {
        self.peak - i32::from(self.solid.slope / 8)
    }

    /// The order in a column.
    #[inline]
    fn place(&self) -> (i32, i32) {
        (self.solid.bottom, self.peak)
    }

    #[inline]
    fn touches(&self, other: &Self) -> bool {
        self.solid.bottom - other.peak <= JOIN && other.solid.bottom - self.peak <= JOIN
    }

    #[inline]
    fn absorb(&mut self, other: &Self) {
        let bottom = self.solid.bottom.min(other.solid.bottom);
        // The floor at the foot of a wall does not make the wall's top any wider.
        let one_top = (self.peak - other.peak).abs() <= UNITS;
        let corners = if one_top { self.corners | other.corners } else { 0 };
        let under = match (other.rank(), other.solid.top) > (self.rank(), self.solid.top) {
            true => std::mem::replace(self, *other),
            false => *other,
        };
        // A piece that lies wholly above its cell's centre has the height of its own lower edge. The
        // rest of its plane knows better.
        let Solid { top, gradient, .. } = self.solid;
        if under.peak >= top && top == self.solid.bottom && under.solid.gradient == gradient {
            self.solid.top = top.min(under.solid.top);
        }
        self.solid.bottom = bottom;
        self.corners |= corners;
    }

    #[inline]
    fn finish(&self) -> Solid {
        // A cloud has no sharp edge to hang over.
        let is_whole = self.corners == ALL_CORNERS || self.solid.tag == super::CLOUD;
        Solid { tag: self.solid.tag | if is_whole { 0 } else { Solid::PARTIAL }, ..self.solid }
    }
}

/// A short chain of fragments for each cell, the latest first.
pub struct Fragments {
    /// The first of each chain, and the highest peak in it.
    heads: Box<[(u32, i32); TILE_CELLS]>,
    pool: Vec<(Fragment, u32)>,
    /// Scratch memory.
    chain: Vec<Fragment>,
}

const EMPTY: (u32, i32) = (END, -2 * MAX_HEIGHT);

impl Default for Fragments {
    fn default() -> Self {
        Self { heads: Box::new([EMPTY; TILE_CELLS]), pool: Vec::new(), chain: Vec::new() }
    }
}

impl Fragments {
    #[inline(always)]
    pub fn add(&mut self, cell: usize, fragment: Fragment) {
        self.add_below(cell, None, fragment);
    }

    /// Given what this gave for the piece above, it looks only at those that came before that one.
    #[inline(always)]
    pub fn add_below(
        &mut self,
        cell: usize,
        above: Option<u32>,
        fragment: Fragment,
    ) -> Option<u32> {
        let (head, peak) = &mut self.heads[cell % TILE_CELLS];
        let is_highest = fragment.solid.bottom - *peak > JOIN;
        *peak = fragment.peak.max(*peak);
        let (mut next, mut tried) = (if is_highest { END } else { above.unwrap_or(*head) }, 0);
        while let Some((other, after)) = self.pool.get_mut(next as usize) {
            if other.touches(&fragment) {
                other.absorb(&fragment);
                return Some(next);
            }
            tried += 1;
            next = if tried < RECENT { *after } else { END };
        }
        let before = std::mem::replace(head, self.pool.len() as u32);
        self.pool.push((fragment, before));
        above
    }

    /// The tile's solids. Leaves this empty, for the next tile.
    pub fn take_solids(&mut self) -> Runs<Solid> {
        let mut runs = RunsBuilder::with_capacity(self.pool.len());
        let mut column = Vec::new();
        for &(head, _) in self.heads.iter() {
            match self.pool.get(head as usize) {
                None => runs.push(&[]),
                Some(&(only, END)) => runs.push(&[only.finish()]),
                Some(&(a, next)) => match self.pool[next as usize] {
                    // Most often a floor and a ceiling, or the two sides of a slab.
                    (b, END) => {
                        let [mut low, high] = if a.place() <= b.place() { [a, b] } else { [b, a] };
                        if low.touches(&high) {
                            low.absorb(&high);
                            runs.push(&[low.finish()]);
                        } else {
                            runs.push(&[low.finish(), high.finish()]);
                        }
                    }
                    _ => {
                        untangle(&self.pool, head, &mut self.chain, &mut column);
                        runs.push(&column);
                    }
                },
            }
        }
        self.heads.fill(EMPTY);
        self.pool.clear();
        runs.finish()
    }
}

/// Makes a column of a long chain. Two of its fragments may meet, if they grew or are far apart in it.
#[inline(never)]
fn untangle(
    pool: &[(Fragment, u32)],
    head: u32,
    chain: &mut Vec<Fragment>,
    column: &mut Vec<Solid>,
) {
    chain.clear();
    let link = |index: u32| pool.get(index as usize);
    chain.extend(std::iter::successors(link(head), |at| link(at.1)).map(|at| at.0));
    // Storeys mostly come in order, from the lowest up.
    chain.reverse();
    sort_nearly_sorted(chain, Fragment::place);
    chain.dedup_by(|above, below| {
        let touches = below.touches(above);
        if touches {
            below.absorb(above);
        }
        touches
    });
    column.clear();
    column.extend(chain.iter().map(Fragment::finish));
    if column.len() > MAX_RUNS {
        Solid::merge(column, 0);
    }
}

/// The standard sort gains nothing from an order that is nearly right, unless there are few items.
#[inline]
pub fn sort_nearly_sorted<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    const FARTHEST: usize = 8;
    for next in 1..items.len() {
        let mut place = next;
        while place > 0 && key(&items[place]) < key(&items[place - 1]) {
            if next - place == FARTHEST {
                return items.arrange_by_key(key);
            }
            items.swap(place, place - 1);
            place -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_sorted_however_far_they_are_from_their_places() {
        let mut random = crate::Random::new(1);
        for disorder in 1..40 {
            let mut items = Vec::from_iter((0..50).map(|place| place + random.below(disorder)));
            let mut due = items.clone();
            due.sort_unstable();
            sort_nearly_sorted(&mut items, |&item| item);
            assert_eq!(items, due);
        }
    }
}
