//! Reads a WAL without SQLite, which would play it into any file. See <https://sqlite.org/fileformat2.html#walformat>.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom},
};

use super::descriptor::Descriptor;
use crate::stamp::Stamp;

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
const INDEX_HEADER_BYTES: usize = 48;
/// Where the index says how many frames the WAL has, and how many of them are in the main file.
const FRAMES_AT: usize = 16;
const COPIED_FRAMES_AT: usize = 2 * INDEX_HEADER_BYTES;
const LITTLE_ENDIAN_MAGIC: u32 = 0x377F_0682;

/// A WAL's header, which changes whenever the WAL begins again.
#[derive(Debug, PartialEq, Eq)]
struct Header {
    is_big_endian: bool,
    page_bytes: usize,
    salt: [u8; 8],
    checksum: [u32; 2],
}

impl Header {
    /// Leaves `wal` at its first frame.
    fn read(mut wal: &File) -> Option<Self> {
        let mut bytes = [0; HEADER_BYTES];
        wal.rewind().ok()?;
        wal.read_exact(&mut bytes).ok()?;
        let (magic, page_bytes) = (number(&bytes, 0)?, number(&bytes, 8)? as usize);
        if magic & !1 != LITTLE_ENDIAN_MAGIC || page_bytes > 65_536 {
            return None;
        }
        let (salt, checksum) = (field(&bytes, 16)?, [number(&bytes, 24)?, number(&bytes, 28)?]);
        Some(Self { is_big_endian: magic != LITTLE_ENDIAN_MAGIC, page_bytes, salt, checksum })
    }

    fn add_to_checksum(&self, [mut first, mut second]: [u32; 2], bytes: &[u8]) -> [u32; 2] {
        let word = if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        for &[a, b, c, d, e, f, g, h] in bytes.as_chunks().0 {
            first = first.wrapping_add(word([a, b, c, d])).wrapping_add(second);
            second = second.wrapping_add(word([e, f, g, h])).wrapping_add(first);
        }
        [first, second]
    }
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

fn number(bytes: &[u8], offset: usize) -> Option<u32> {
    field(bytes, offset).map(u32::from_be_bytes)
}

/// Whether `wal` has stamps, none of which is `accepted`. False if another process begins the WAL again while it is
/// read.
pub(super) fn has_only_other_stamps(wal: &File, accepted: impl Fn(Stamp) -> bool) -> bool {
    let Some(header) = Header::read(wal) else { return false };
    let (mut frames, mut checksum, mut has_stamps) = (BufReader::new(wal), header.checksum, false);
    let (mut frame_header, mut page) = ([0; FRAME_HEADER_BYTES], vec![0; header.page_bytes]);
    while frames.read_exact(&mut frame_header).is_ok() && frames.read_exact(&mut page).is_ok() {
        checksum = header.add_to_checksum(header.add_to_checksum(checksum, &frame_header[..8]), &page);
        let stored_checksum = [number(&frame_header, 16), number(&frame_header, 20)];
        if field(&frame_header, 8) != Some(header.salt) || stored_checksum != checksum.map(Some) {
            break;
        }
        match Stamp::at_end_of(&page) {
            Some(stamp) if accepted(stamp) => return false,
            Some(_) => has_stamps = true,
            None => {}
        }
    }
    has_stamps && Header::read(wal) == Some(header)
}

/// Whether `wal` lacks frames that its index lists.
pub(super) fn contradicts_index(mut wal: &File, index: &Descriptor) -> bool {
    let Some(listed) = index.read::<INDEX_HEADER_BYTES>(0) else { return false };
    let frames = field(&listed, FRAMES_AT).map_or(0, u32::from_ne_bytes);
    let has_them = Header::read(wal).is_some_and(|header| {
        let needed = HEADER_BYTES as u64 + u64::from(frames) * (FRAME_HEADER_BYTES + header.page_bytes) as u64;
        field(&listed, 32) == Some(header.salt) && wal.seek(SeekFrom::End(0)).is_ok_and(|bytes| bytes >= needed)
    });
    // Whoever begins the WAL again changes the index first.
    frames > 0 && !has_them && index.read(0) == Some(listed)
}

/// Whether every frame that `index` lists is in the main file.
pub(super) fn is_copied(index: &Descriptor) -> bool {
    let listed = index.read::<{ COPIED_FRAMES_AT + 4 }>(0);
    listed.is_some_and(|listed| field::<4>(&listed, FRAMES_AT) == field(&listed, COPIED_FRAMES_AT))
}
