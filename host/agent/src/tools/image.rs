//! Pictures for the model. One that the API refuses would make it refuse every later request too.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use imagesize::ImageType;

const MAX_SIDE: usize = 8_000;

/// A picture in a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    /// The file, in Base64.
    pub data: String,
}

impl Image {
    /// The largest file whose Base64 form the API takes.
    pub(crate) const MAX_BYTES: usize = 5 * 1024 * 1024 / 4 * 3;

    /// By a file's first bytes, since the API refuses an image whose declared type is wrong.
    pub(crate) fn media_type_of(start: &[u8]) -> Option<&'static str> {
        match imagesize::image_type(start).ok()? {
            // The library looks no further than `GIF8`, which may well start a text.
            ImageType::Gif if matches!(start.get(4..6), Some(b"7a" | b"9a")) => Some("image/gif"),
            ImageType::Jpeg => Some("image/jpeg"),
            ImageType::Png => Some("image/png"),
            ImageType::Webp => Some("image/webp"),
            _ => None,
        }
    }

    /// The error is for the model.
    pub(crate) fn from_file(bytes: &[u8]) -> Result<Self, String> {
        let media_type =
            Self::media_type_of(bytes).ok_or("it is no PNG, JPEG, GIF or WebP image")?;
        let size = imagesize::blob_size(bytes).map_err(|_| "the image is damaged")?;
        if bytes.len() > Self::MAX_BYTES || size.width.max(size.height) > MAX_SIDE {
            return Err(format!(
                "the image has over {} bytes, or over {MAX_SIDE} pixels on a side; scale it down first",
                Self::MAX_BYTES
            ));
        }
        Ok(Self {
            media_type: media_type.to_owned(),
            data: BASE64_STANDARD.encode(bytes),
        })
    }

    pub(crate) fn from_base64(data: &str) -> Result<Self, String> {
        Self::from_file(
            &BASE64_STANDARD
                .decode(data)
                .map_err(|error| error.to_string())?,
        )
    }
}
