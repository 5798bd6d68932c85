/** A font that arrived after a record would wrap its lines anew, under the pointer and away from the evidence. */

/** Resolves once every font has loaded or failed. */
export function loadFonts() {
  return Promise.allSettled([...document.fonts].map((font) => font.load()));
}
