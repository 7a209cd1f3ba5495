//! A window that slides over an image whose channels are its last axis.

/// How a window moves along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    pub size: usize,
    pub kernel: usize,
    pub stride: usize,
    pub dilation: usize,
    /// Before the image. What is needed after it follows from `places`.
    pub pad: usize,
    pub places: usize,
}

impl Slide {
    /// Over each element by itself.
    pub fn pointwise(size: usize) -> Self {
        Self { size, kernel: 1, stride: 1, dilation: 1, pad: 0, places: size }
    }

    /// From the first tap to the last.
    pub fn extent(self) -> usize {
        (self.kernel - 1) * self.dilation + 1
    }

    /// The element under `tap` when the window is at `place`, unless that is padding.
    pub fn source(self, place: usize, tap: usize) -> Option<usize> {
        let padded = place * self.stride + tap * self.dilation;
        padded.checked_sub(self.pad).filter(|&at| at < self.size)
    }

    pub fn is_padded(self) -> bool {
        self.pad > 0 || self.source(self.places - 1, self.kernel - 1).is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub rows: Slide,
    pub columns: Slide,
    pub channels: usize,
}

impl Window {
    pub fn taps(self) -> usize {
        self.rows.kernel * self.columns.kernel
    }

    pub fn places(self) -> usize {
        self.rows.places * self.columns.places
    }

    pub fn elements(self) -> usize {
        self.rows.size * self.columns.size * self.channels
    }

    pub fn is_padded(self) -> bool {
        self.rows.is_padded() || self.columns.is_padded()
    }

    pub fn is_pointwise(self) -> bool {
        [self.rows, self.columns].iter().all(|slide| *slide == Slide::pointwise(slide.size))
    }

    /// For each tap at `place`, the first element of its pixel, unless that is padding.
    pub fn pixels(self, place: usize) -> impl Iterator<Item = Option<usize>> {
        let Self { rows, columns, channels } = self;
        (0..self.taps()).map(move |tap| {
            let row = rows.source(place / columns.places, tap / columns.kernel)?;
            let column = columns.source(place % columns.places, tap % columns.kernel)?;
            Some((row * columns.size + column) * channels)
        })
    }
}
