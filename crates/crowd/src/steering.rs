//! The velocity nearest to a wish that neither the neighbours nor the map rule out.

use glam::DVec3;
use roomway_geometry::Arrange;
use roomway_nav::{Location, NavmeshQuery};

use crate::{
    bounds::{Bound, Solver},
    medium::Space,
};

/// A move is worked out again for at most this many walls.
const WALLS: usize = 3;
/// How far ahead a flier that is off its course looks for obstacles, in seconds.
const LOOK_AHEAD: f64 = 0.4;

#[derive(Default)]
pub struct Steering {
    pub bounds: Vec<Bound>,
    solver: Solver,
}

impl Steering {
    /// The velocity that the bounds and the map allow, where it leads, and whether the map got in the way.
    #[inline]
    pub fn steer(
        &mut self,
        space: &Space<'_>,
        from: Location,
        wish: DVec3,
        most: f64,
        seconds: f64,
    ) -> (DVec3, Location, bool) {
        match space {
            Space::Ground(ground, _) => self.walk(ground, from, wish, most, seconds),
            Space::Air(..) => self.fly(space, from, wish, most, seconds),
        }
    }

    /// Few moves meet a wall, so a wall becomes a bound only once a move has met it. The navmesh is
    /// inset by the radius already, which makes that exact for bodies of every size.
    #[inline]
    fn walk(
        &mut self,
        ground: &NavmeshQuery<'_>,
        from: Location,
        wish: DVec3,
        most: f64,
        seconds: f64,
    ) -> (DVec3, Location, bool) {
        let mut walls = 0;
        loop {
            let velocity = self.solver.on_ground(&self.bounds, wish, most);
            let walk = ground.walk(from, from.at + velocity * seconds);
            match walk.wall {
                None => return (velocity, ground.arrive(from, walk), walls > 0),
                Some(_) if walls == WALLS => {
                    return (ground.offset(from, walk) / seconds, ground.arrive(from, walk), true);
                }
                Some(normal) => {
                    let room = (-ground.offset(from, walk).dot(normal) - ground.unit).max(0.0);
                    self.bounds.insert(0, Bound { normal, least: -room / seconds });
                    walls += 1;
                }
            }
        }
    }

    /// Sweeps the body ahead, and steers away from what it would meet by as little as will do.
    fn fly(
        &mut self,
        space: &Space<'_>,
        from: Location,
        wish: DVec3,
        most: f64,
        seconds: f64,
    ) -> (DVec3, Location, bool) {
        let best = self.solver.in_air(&self.bounds, wish, most);
        let Some(ahead) = best.try_normalize() else { return (DVec3::ZERO, from, false) };
        let (right, up) = ahead.any_orthonormal_pair();
        let ring = [right, -right, up, -up, right + up, right - up, up - right, -right - up];
        for time in [LOOK_AHEAD.max(seconds), seconds] {
            let veers = [0.4, 1.0, 3.0].into_iter().flat_map(|lean| {
                let mut fan = ring.map(|aside| (ahead + aside.normalize() * lean).normalize());
                fan.arrange_by(|a, b| b.dot(wish).total_cmp(&a.dot(wish)));
                fan.map(|direction| direction * direction.dot(best))
            });
            for (tried, wanted) in [best].into_iter().chain(veers).enumerate() {
                let velocity = self.solver.in_air(&self.bounds, wanted, most);
                // What lies beyond the end of a short move is no reason to leave it.
                let time = if tried == 0 && best == wish { seconds } else { time };
                if space.sees(from, from.at + velocity * time) {
                    return (velocity, Location::aloft(from.at + velocity * seconds), tried > 0);
                }
            }
        }
        (DVec3::ZERO, from, true)
    }
}
