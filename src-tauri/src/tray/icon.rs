//! The app's icon, with a dot while something waits for the user.

use tauri::AppHandle;
use tauri::image::Image;

const AMBER: [u8; 4] = [245, 158, 11, 255];

pub fn draw(app: &AppHandle, with_dot: bool) -> Option<Image<'static>> {
    let icon = app.default_window_icon()?;
    let (width, mut pixels) = (icon.width(), icon.rgba().to_vec());
    if with_dot {
        let radius = width / 5;
        for (index, pixel) in (0..).zip(pixels.chunks_exact_mut(4)) {
            let (across, down) = ((width - radius).abs_diff(index % width), radius.abs_diff(index / width));
            if across.pow(2) + down.pow(2) <= radius.pow(2) {
                pixel.copy_from_slice(&AMBER);
            }
        }
    }
    Some(Image::new_owned(pixels, width, icon.height()))
}
