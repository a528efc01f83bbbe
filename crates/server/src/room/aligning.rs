//! Each client's transform into the room, and how far it can be believed.

use roomway_game::{
    Calibration, Id, Refusal,
    wire::{Align, Role},
};

use super::{Connection, Permit, clients, tick::Ticker};
use crate::mapper::{Footing, Job, Scanner};

impl Ticker {
    /// Sets a client's transform, or gives the job that will look for it.
    pub(super) fn align(
        &mut self,
        from: Scanner,
        how: Align,
        permit: Permit,
    ) -> Result<Option<Job>, Refusal> {
        let (own, connection) = (from.calibration, from.asker.connection);
        let identity = Calibration::new(own.handedness());
        if let Some(client) = self.clients.get_mut(&connection) {
            client.is_matching = matches!(how, Align::Scan {});
        }
        let (calibration, footing) = match how {
            Align::Scan {} => return Ok(Some(Job::Align(from, permit))),
            Align::Forget {} => (identity, Footing::Lost),
            Align::Points { own: mine, room } => (own.with_points(mine, room)?, Footing::Placed),
            Align::Matrix { matrix, placed: true } => (own.with_matrix(matrix)?, Footing::Placed),
            // Any device could say this of an empty room.
            Align::Matrix { matrix, .. }
                if matrix == identity.matrix() && self.map.bounds.is_none() =>
            {
                (identity, Footing::Assumed)
            }
            Align::Matrix { matrix, .. } => {
                (own.with_matrix(matrix)?, Footing::Aligned(self.map.epoch))
            }
            Align::Recentred { position, rotation } => {
                (own.recentred(position, rotation)?, from.footing)
            }
        };
        self.shared.assign(Job::Forget(connection));
        self.calibrate(from.session, calibration, footing);
        Ok(None)
    }

    pub(super) fn take_match(
        &mut self,
        connection: Connection,
        calibration: Calibration,
        epoch: u32,
    ) {
        if let Some(client) = self.clients.get(&connection).filter(|client| client.is_matching) {
            self.calibrate(client.session, calibration, Footing::Aligned(epoch));
        }
    }

    pub(super) fn credit_founder(&mut self, id: Id, epoch: u32) {
        let session = self.sessions.get(id).filter(|session| session.footing != Footing::Placed);
        if let Some(calibration) = session.map(|session| session.calibration) {
            self.calibrate(id, calibration, Footing::Aligned(epoch));
        }
    }

    fn calibrate(&mut self, id: Id, calibration: Calibration, footing: Footing) {
        let Some(session) = self.sessions.get(id) else { return };
        (session.calibration, session.footing) = (calibration, footing);
        let own =
            self.clients.values_mut().filter(|it| it.session == id && it.role != Role::Controller);
        own.for_each(|client| client.transform = Some(clients::transform(session)));
    }
}
