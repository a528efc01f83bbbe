//! Decoding depth, confidence and colour images.

use std::{io::Cursor, path::Path};

use png::{BitDepth, ColorType, DecodingError, Transformations};
use roomway_scan::ColourImage;
use zune_jpeg::{
    JpegDecoder,
    zune_core::{colorspace::ColorSpace, options::DecoderOptions},
};

use crate::{FileError, bounded};

/// The longest side, in pixels, that is decoded; a frame takes no longer one.
const MAX_SIDE: u32 = 8192;

const JPEG_SIGNATURE: [u8; 2] = [0xff, 0xd8];

type Png<'a> = png::Reader<Cursor<&'a [u8]>>;

/// A depth image's width and height.
pub(super) fn depth_size(path: &Path, bytes: &[u8]) -> Result<[u32; 2], FileError> {
    Ok(open_depth(path, bytes)?.info().size().into())
}

/// Depths row by row, with 0 for the greatest value too, which sensors use for no return.
pub(super) fn read_depth(path: &Path, bytes: &[u8], size: [u32; 2]) -> Result<Vec<u16>, FileError> {
    let png = open_depth(path, bytes)?;
    require_size(path, &png, size, "the first frame")?;
    let bytes = decode(path, png)?;
    let depths = bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair));
    Ok(depths.map(|depth| if depth == u16::MAX { 0 } else { depth }).collect())
}

/// Confidence levels row by row.
pub(super) fn read_confidence(
    path: &Path,
    bytes: &[u8],
    size: [u32; 2],
) -> Result<Vec<u8>, FileError> {
    let png = open_png(path, bytes, Transformations::EXPAND)?;
    require_size(path, &png, size, "its depth image")?;
    if png.output_color_type() != (ColorType::Grayscale, BitDepth::Eight) {
        let cause = format!("the image is {}; confidence must be 8-bit grey", describe(&png));
        return Err(FileError::new(path, cause));
    }
    decode(path, png)
}

/// A PNG or a JPEG, whatever its name says.
pub(super) fn read_colour(path: &Path, bytes: &[u8]) -> Result<ColourImage, FileError> {
    let ((width, height), channels, samples) = if bytes.starts_with(&JPEG_SIGNATURE) {
        require_room(path, size(path, bytes)?)?;
        let mut jpeg = open_jpeg(bytes);
        let samples = jpeg.decode().map_err(|error| damaged(path, "JPEG", error))?;
        let size = jpeg.info().map_or((0, 0), |info| (info.width.into(), info.height.into()));
        (size, jpeg.output_colorspace().map_or(3, |space| space.num_components()), samples)
    } else {
        let png = open_png(path, bytes, Transformations::normalize_to_color8())?;
        (png.info().size(), png.output_color_type().0.samples(), decode(path, png)?)
    };
    let pixels = samples.chunks_exact(channels).map(|pixel| match *pixel {
        [red, green, blue, ..] => [red, green, blue],
        _ => [pixel[0]; 3],
    });
    ColourImage::new(width, height, pixels.collect()).map_err(|error| FileError::new(path, error))
}

/// The width and height of a PNG or a JPEG.
pub(super) fn size(path: &Path, bytes: &[u8]) -> Result<[u32; 2], FileError> {
    if !bytes.starts_with(&JPEG_SIGNATURE) {
        return Ok(open_png(path, bytes, Transformations::IDENTITY)?.info().size().into());
    }
    let mut jpeg = open_jpeg(bytes);
    jpeg.decode_headers().map_err(|error| damaged(path, "JPEG", error))?;
    Ok(jpeg.info().map_or([0; 2], |info| [info.width.into(), info.height.into()]))
}

fn open_jpeg(bytes: &[u8]) -> JpegDecoder<Cursor<&[u8]>> {
    // Without strict mode, the rest of a truncated image is painted grey.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(MAX_SIDE as usize)
        .set_max_height(MAX_SIDE as usize)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    JpegDecoder::new_with_options(Cursor::new(bytes), options)
}

fn open_depth<'a>(path: &Path, bytes: &'a [u8]) -> Result<Png<'a>, FileError> {
    let png = open_png(path, bytes, Transformations::IDENTITY)?;
    if png.output_color_type() != (ColorType::Grayscale, BitDepth::Sixteen) {
        let cause = format!(
            "the image is {}, but depth must be 16-bit grey; export raw depth, not a preview",
            describe(&png)
        );
        return Err(FileError::new(path, cause));
    }
    Ok(png)
}

fn open_png<'a>(
    path: &Path,
    bytes: &'a [u8],
    changes: Transformations,
) -> Result<Png<'a>, FileError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(changes);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let png = decoder.read_info().map_err(|error| png_error(path, error))?;
    let (width, height) = png.info().size();
    if width.max(height) > MAX_SIDE {
        let cause = format!("the image is {width}x{height}; the limit is {MAX_SIDE} pixels a side");
        return Err(FileError::new(path, cause));
    }
    Ok(png)
}

fn require_size(path: &Path, png: &Png, due: [u32; 2], other: &str) -> Result<(), FileError> {
    let (width, height) = png.info().size();
    if [width, height] == due {
        return Ok(());
    }
    let cause = format!("the image is {width}x{height}, but {other} is {}x{}", due[0], due[1]);
    Err(FileError::new(path, format!("{cause}; they must be the same size")))
}

/// Fails unless there is memory to decode an image and to convert it.
fn require_room(path: &Path, [width, height]: [u32; 2]) -> Result<(), FileError> {
    bounded::require_room(width as usize * height as usize * 8).map_err(|e| FileError::io(path, &e))
}

fn decode(path: &Path, mut png: Png) -> Result<Vec<u8>, FileError> {
    require_room(path, png.info().size().into())?;
    let mut samples = vec![0; png.output_buffer_size().unwrap_or_default()];
    png.next_frame(&mut samples).map_err(|error| png_error(path, error))?;
    Ok(samples)
}

fn describe(png: &Png) -> String {
    let (colour, depth) = png.output_color_type();
    let colour = match colour {
        ColorType::Grayscale => "grey",
        ColorType::GrayscaleAlpha => "grey with alpha",
        ColorType::Indexed => "paletted colour",
        ColorType::Rgb | ColorType::Rgba => "RGB",
    };
    format!("{}-bit {colour}", depth as u8)
}

fn png_error(path: &Path, error: DecodingError) -> FileError {
    match error {
        DecodingError::IoError(error) => FileError::io(path, &error),
        error => damaged(path, "PNG", error),
    }
}

fn damaged(path: &Path, format: &str, error: impl std::fmt::Display) -> FileError {
    let error = error.to_string();
    FileError::new(path, format!("the file is damaged, or is not a {format}: {}", error.trim()))
}
