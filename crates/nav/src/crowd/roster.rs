//! The agents of a crowd, in memory.
//!
//! A handle names a slot, and a slot knows its agent's place in the list. A large crowd is kept in
//! the order of its grid, so that a step goes through memory, and through the map, from end to end.

use roomway_geometry::Arrange;

use super::{AgentId, CrowdError, member::Member};
use crate::{polygons::NONE, recycled::List};

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub generation: u32,
    /// [`NONE`] if the slot is empty.
    pub place: u32,
}

#[derive(Debug, Default)]
pub struct Roster {
    /// By place.
    pub members: Vec<Member>,
    /// Whether each must be read between steps: it has news, has been changed, or is a person.
    pub due: Vec<bool>,
    pub slots: Vec<Slot>,
    /// The next handle of each empty slot.
    vacant: Vec<AgentId>,
}

impl Roster {
    pub fn add(&mut self, member: impl FnOnce(AgentId) -> Member) -> AgentId {
        let fresh = AgentId { slot: self.slots.len() as u32, generation: 1 };
        let id = self.vacant.pop().unwrap_or(fresh);
        let slot = Slot { generation: id.generation, place: self.members.len() as u32 };
        match self.slots.get_mut(id.slot as usize) {
            Some(empty) => *empty = slot,
            None => self.slots.push(slot),
        }
        self.members.push(Member { place: slot.place, ..member(id) });
        self.due.push(true);
        id
    }

    pub fn remove(&mut self, id: AgentId) -> Result<Member, CrowdError> {
        let place = self.get(id)?.place;
        let removed = self.members.swap_remove(place as usize);
        self.due.pop();
        self.slots[id.slot as usize].place = NONE;
        if let Some(moved) = self.members.get_mut(place as usize) {
            (moved.place, self.slots[moved.id.slot as usize].place) = (place, place);
            self.due[place as usize] = true;
        }
        // A slot whose generations have run out is never used again.
        self.vacant
            .extend(id.generation.checked_add(1).map(|generation| AgentId { generation, ..id }));
        Ok(removed)
    }

    pub fn get(&self, id: AgentId) -> Result<&Member, CrowdError> {
        let slot = self.slots.get(id.slot as usize).filter(|slot| slot.generation == id.generation);
        let member = slot.and_then(|slot| self.members.get(slot.place as usize));
        member.ok_or(CrowdError::UnknownAgent { agent: id })
    }

    pub fn get_mut(&mut self, id: AgentId) -> Result<&mut Member, CrowdError> {
        let place = self.get(id)?.place as usize;
        self.due[place] = true;
        Ok(&mut self.members[place])
    }

    pub fn by_slot(&self) -> impl Iterator<Item = &Member> {
        self.slots.iter().filter_map(|slot| self.members.get(slot.place as usize))
    }

    /// The places of those who are due, in the order of their slots.
    pub fn due_places(&self) -> List<usize> {
        let due = self.members.iter().zip(&self.due).enumerate().filter(|(_, (_, due))| **due);
        let mut due: List<_> = due.map(|(place, (member, _))| (member.id.slot, place)).collect();
        due.arrange();
        due.iter().map(|&(_, place)| place).collect()
    }

    /// `order` has every place once. Those who are moved are not made due.
    pub fn rearrange(&mut self, order: impl Iterator<Item = u32>) {
        for (new, old) in (0..).zip(order) {
            let member = &mut self.members[old as usize];
            (member.place, self.slots[member.id.slot as usize].place) = (new, new);
        }
        for place in 0..self.members.len() {
            while let other = self.members[place].place as usize
                && other != place
            {
                self.members.swap(place, other);
                self.due.swap(place, other);
            }
        }
    }
}
