//! Wraps what a worker sends, so that it can be told from what a driver writes to the same channel.

/// Starts each packet. No byte comes twice in it, so it cannot overlap itself.
const MARK: [u8; 8] = *b"\xf5clinfo\x8d";
/// The mark, the kind and the length.
const HEADER: usize = MARK.len() + 3;
/// A write of this size is not split, so nothing gets inside a packet.
const MAX_PACKET: usize = 4096;
pub const MAX_PAYLOAD: usize = MAX_PACKET - HEADER;

/// What a packet holds.
#[derive(Clone, Copy, Debug, PartialEq, strum::FromRepr)]
#[repr(u8)]
pub enum PacketKind {
    /// A piece of the stream of messages.
    Messages,
    /// The worker is ending, on a thread that makes our calls.
    EndsOnOurThread,
    /// The worker is ending, on a thread that a driver has started.
    EndsOnOtherThread,
    /// The file of a library on that thread's stack.
    Library,
}

/// Passes one packet to `send`, without allocating. What does not fit is left out.
pub fn wrap<T>(kind: PacketKind, payload: &[u8], send: impl FnOnce(&[u8]) -> T) -> T {
    let size = payload.len().min(MAX_PAYLOAD);
    let [low, high] = (size as u16).to_le_bytes();
    let mut packet = [0; MAX_PACKET];
    packet[..MARK.len()].copy_from_slice(&MARK);
    packet[MARK.len()..HEADER].copy_from_slice(&[kind as u8, low, high]);
    packet[HEADER..][..size].copy_from_slice(&payload[..size]);
    send(&packet[..HEADER + size])
}

/// Finds the packets in a stream, and drops the bytes between them.
#[derive(Default)]
pub struct PacketReader {
    pending: Vec<u8>,
}

impl PacketReader {
    /// Returns the packets that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<(PacketKind, Vec<u8>)> {
        self.pending.extend(bytes);
        let mut packets = Vec::new();
        let mut rest = &self.pending[..];
        while let Some((header, after)) = rest.split_first_chunk::<HEADER>() {
            let [mark @ .., kind, low, high] = *header;
            let size = usize::from(u16::from_le_bytes([low, high]));
            let is_header = mark == MARK && size <= MAX_PAYLOAD;
            match PacketKind::from_repr(kind) {
                Some(kind) if is_header => {
                    let Some((payload, next)) = after.split_at_checked(size) else { break };
                    packets.push((kind, payload.to_vec()));
                    rest = next;
                }
                _ => rest = &rest[1..],
            }
        }
        self.pending.drain(..self.pending.len() - rest.len());
        packets
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packets_come_through_any_noise_and_any_split() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (mut stream, mut sent) = (Vec::<u8>::new(), Vec::new());
            for kind in (0..4).map(|number| PacketKind::from_repr(number).unwrap()) {
                stream.extend((0..random.usize(..40)).map(|_| random.u8(..)));
                stream.extend(&MARK[..random.usize(..MARK.len())]);
                let payload: Vec<_> =
                    (0..random.usize(..=MAX_PAYLOAD)).map(|_| random.u8(..)).collect();
                wrap(kind, &payload, |packet| stream.extend(packet));
                sent.push((kind, payload));
            }
            let mut reader = PacketReader::default();
            let pieces = stream.chunks(random.usize(1..5000));
            assert_eq!(pieces.flat_map(|piece| reader.push(piece)).collect::<Vec<_>>(), sent);
        }
    }

    #[test]
    fn noise_takes_no_memory() {
        let mut reader = PacketReader::default();
        assert!(reader.push(&[b'x'; 100_000]).is_empty());
        assert!(reader.pending.len() < HEADER);
    }
}
