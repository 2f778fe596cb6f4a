//! The inner loop of the integer product for each instruction set. All `unsafe` code is here.

#![allow(unsafe_code)]

/// The most rows that a tile has, and the most columns.
pub const TILE: (usize, usize) = (4, if cfg!(target_arch = "x86_64") { 32 } else { 8 });
pub type Sums<const ROWS: usize> = [[i32; TILE.1]; ROWS];

/// Only [`Self::available`] makes one, so the processor has it.
#[derive(Debug, Clone, Copy)]
pub struct Instructions(Set);

#[derive(Debug, Clone, Copy)]
enum Set {
    Portable,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    /// The fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, is_x86_feature_detected!("avx512vnni") && is_x86_feature_detected!("avx512bw")),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_feature = "simd128")]
            (Set::Simd128, true),
            (Set::Portable, true),
        ];
        sets.into_iter().filter_map(|(set, is_there)| is_there.then_some(Self(set)))
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self(Set::Portable))
    }

    /// How many outputs a panel of weights holds: two vectors of sums.
    pub fn columns(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => 16,
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => 32,
            _ => 8,
        }
    }

    /// Lets the compiler vectorize `work`, which must be inlined, for this set.
    #[inline(always)]
    pub fn vectorized<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if matches!(self.0, Set::Avx2 | Set::Avx512) {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            // SAFETY: the processor has AVX2, as all with AVX-512 do.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    /// Both run over pairs of inputs: `rows` has each row's pair in turn, and `panel` each column's.
    #[inline(always)]
    pub fn tile<const ROWS: usize>(self, rows: &[[[i16; 2]; ROWS]], panel: &[i8], sums: &mut Sums<ROWS>) {
        match self.0 {
            Set::Portable => portable(rows, panel, sums),
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128(rows, panel, sums),
            // SAFETY: the processor has the set.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { avx2(rows, panel, sums) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { avx512(rows, panel, sums) },
        }
    }
}

fn portable<const ROWS: usize>(rows: &[[[i16; 2]; ROWS]], panel: &[i8], sums: &mut Sums<ROWS>) {
    let mut running = [[0; 16]; ROWS];
    for (pairs, weights) in rows.iter().zip(panel.as_chunks::<16>().0) {
        for (running, pair) in running.iter_mut().zip(pairs) {
            (0..16).for_each(|at| running[at] += i32::from(pair[at % 2]) * i32::from(weights[at]));
        }
    }
    for (sums, running) in sums.iter_mut().zip(running) {
        (0..8).for_each(|column| sums[column] = running[2 * column] + running[2 * column + 1]);
    }
}

/// `widen` reads `2 * lanes` bytes as 16-bit numbers, and `add_dot` adds the products of pairs to 32-bit sums.
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
macro_rules! tile {
    ($name:ident, $features:literal, $arch:ident, $lanes:literal, $splat:ident, $widen:expr, $add_dot:expr) => {
        #[target_feature(enable = $features)]
        #[cfg_attr(target_family = "wasm", inline)]
        #[cfg_attr(not(target_family = "wasm"), inline(never))]
        fn $name<const ROWS: usize>(rows: &[[[i16; 2]; ROWS]], panel: &[i8], sums: &mut Sums<ROWS>) {
            use std::arch::$arch::*;
            let mut running = [[$splat(0); 2]; ROWS];
            for (pairs, weights) in rows.iter().zip(panel.as_chunks::<{ 4 * $lanes }>().0) {
                // SAFETY: each half of `weights` has the bytes that are read, and no read needs alignment.
                let weights = unsafe { [$widen(weights.as_ptr()), $widen(weights[2 * $lanes..].as_ptr())] };
                for row in 0..ROWS {
                    // SAFETY: a pair has four bytes.
                    let pair = $splat(unsafe { pairs[row].as_ptr().cast::<i32>().read_unaligned() });
                    running[row] =
                        [$add_dot(running[row][0], pair, weights[0]), $add_dot(running[row][1], pair, weights[1])];
                }
            }
            for (sums, running) in sums.iter_mut().zip(running) {
                // SAFETY: two vectors are at most `TILE.1` sums.
                unsafe { std::ptr::write_unaligned(sums.as_mut_ptr().cast(), running) };
            }
        }
    };
}

#[cfg(target_feature = "simd128")]
tile!(simd128, "simd128", wasm32, 4, i32x4_splat, |bytes| i16x8_load_extend_i8x8(bytes), |sums, a, b| i32x4_add(
    sums,
    i32x4_dot_i16x8(a, b)
));

#[cfg(target_arch = "x86_64")]
tile!(
    avx2,
    "avx2",
    x86_64,
    8,
    _mm256_set1_epi32,
    |bytes: *const i8| _mm256_cvtepi8_epi16(_mm_loadu_si128(bytes.cast())),
    |sums, a, b| _mm256_add_epi32(sums, _mm256_madd_epi16(a, b))
);

#[cfg(target_arch = "x86_64")]
tile!(
    avx512,
    "avx512bw,avx512vnni",
    x86_64,
    16,
    _mm512_set1_epi32,
    |bytes: *const i8| _mm512_cvtepi8_epi16(_mm256_loadu_si256(bytes.cast())),
    _mm512_dpwssd_epi32
);
