//! A pet follows its owner through the demo flat and up the stairs, while the camera that the owner
//! carries is still scanning them.

use roomway::{Agent, AgentStatus, Body, Crowd, Error, LiveMap, Options};
use roomway_sim::{Camera, flat};

/// The seconds between depth frames, and the game's steps in that time.
const FRAME: f64 = 0.25;
const STEPS: u32 = 8;
/// The camera's height above its carrier's feet, in metres.
const EYE: f64 = 1.5;

/// Gives where the pet ends up.
fn walk() -> Result<[f64; 3], Error> {
    let (scene, camera) = (flat::scene(), Camera::new(240, 180, 75.0).noise(0.005));
    let mut live = LiveMap::new(&Options::new())?;
    let mut crowd = Crowd::new(&live.snapshot());
    let basket = [7.6, 0.0, 1.7];
    let owner = crowd.add(Agent::person(Body::walker()), basket)?;
    let dog = Agent::new(Body::walker().radius(0.12).height(0.4).climb(0.25)).speed(1.5);
    let mut pet = None;

    for (number, pose) in flat::tour().iter().enumerate() {
        live.add_frame(&camera.capture(scene.mesh(), pose, number as u64))?;
        let [x, y, z] = pose.position();
        crowd.set_position(owner, [x, y - EYE, z])?;
        for _ in 0..STEPS {
            // A few tiles are rebuilt in each step, so no step takes long.
            if live.update(8).is_some() {
                crowd.set_map(&live.snapshot());
            }
            crowd.step(FRAME / f64::from(STEPS))?;
        }

        // The pet appears once the floor under it has been seen.
        let Some(id) = pet else {
            pet = crowd.add(dog.clone(), basket).ok();
            pet.map(|id| crowd.follow(id, owner)).transpose()?;
            continue;
        };
        let state = crowd.agent(id)?;
        let (at, status) = (state.position(), state.status());
        let done = status == AgentStatus::Arrived && at[1] > f64::from(flat::UPPER_FLOOR) - 0.05;
        if number % 12 == 0 || done {
            println!("{:5.1} s  the pet is at {at:5.2?}, {}", number as f64 * FRAME, status.name());
        }
        if done {
            return Ok(at);
        }
    }
    Err(Error::other("the pet was left downstairs"))
}

fn main() -> Result<(), Error> {
    walk().map(|_| println!("The pet has followed its owner upstairs."))
}

#[test]
fn pet_follows_its_owner_upstairs() {
    assert!(walk().unwrap()[1] > 2.6);
}
