//! Finds how many items fill a datagram. What one costs depends on its neighbours, so it encodes
//! trial counts.

/// A try that leaves no more than one part in so many of the room is taken.
const SPARE_PARTS: usize = 16;
/// So many tries after the guess go by the mean size of an item. Uneven items mislead that, and the rest bisect.
const ESTIMATES: usize = 2;

/// Appends to `out` what `write` makes of nearly the most items that fit in `room` bytes, and gives
/// their count. `None` if not even none fit. It begins at `guess`, and goes no further than `total`.
pub(super) fn fill(
    (guess, total): (usize, usize),
    room: usize,
    out: &mut Vec<u8>,
    mut write: impl FnMut(usize, &mut Vec<u8>),
) -> Option<usize> {
    let (start, mut bytes, mut fitted) = (out.len(), Vec::new(), None);
    let (mut untried, mut count) = (0..total + 1, guess.min(total));
    for tries in 1.. {
        bytes.clear();
        write(count, &mut bytes);
        if bytes.len() > room {
            untried.end = count;
        } else {
            out.truncate(start);
            out.extend_from_slice(&bytes);
            (fitted, untried.start) = (Some(count), count + 1);
        }
        if untried.is_empty() || (room - room / SPARE_PARTS..=room).contains(&bytes.len()) {
            break;
        }
        let next = match tries {
            ..=ESTIMATES => {
                count.saturating_mul(room - room / SPARE_PARTS / 2) / bytes.len().max(1)
            }
            // Doubling keeps a try from being much larger than the answer.
            _ => untried.start.midpoint(untried.end).min(2 * untried.start),
        };
        count = next.clamp(untried.start, untried.end - 1);
    }
    fitted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The count and the tries, with a header of three bytes.
    fn fit(sizes: &[usize], guess: usize, room: usize) -> (Option<usize>, usize) {
        let length = |count: usize| 3 + sizes[..count].iter().sum::<usize>();
        let (mut out, mut tries) = (vec![9], 0);
        let count = fill((guess, sizes.len()), room, &mut out, |count, bytes| {
            tries += 1;
            bytes.resize(length(count), 0);
        });
        assert_eq!((out[0], out.len()), (9, 1 + count.map_or(0, length)));
        (count, tries)
    }

    #[test]
    fn even_items_take_one_try_from_the_last_count_and_two_from_another() {
        let (count, tries) = fit(&[10; 1000], 32, 1200);
        assert_eq!((count, tries), (Some(115), 2));
        assert_eq!(fit(&[10; 1000], 115, 1200), (count, 1));
    }

    #[test]
    fn uneven_items_nearly_fill_the_room_in_few_tries() {
        let cheap_first = [[0; 3000], [40; 3000]].concat();
        let dear_first = [&[500, 500][..], &[1; 3000]].concat();
        for sizes in [cheap_first, dear_first, vec![700; 50], vec![1; 20]] {
            for guess in [0, 1, 32, 5000] {
                let (count, tries) = fit(&sizes, guess, 1200);
                let (taken, left) = sizes.split_at(count.unwrap());
                let spare = 1200 - 3 - taken.iter().sum::<usize>();
                assert!(spare <= 75 || left.first().is_none_or(|&next| next > spare), "{count:?}");
                assert!(tries <= 28, "{tries}");
            }
        }
    }

    #[test]
    fn a_room_smaller_than_the_header_takes_nothing() {
        assert_eq!(fit(&[1; 100], 32, 2).0, None);
    }
}
