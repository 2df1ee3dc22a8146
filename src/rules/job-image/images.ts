const TAG = /^\w[\w.-]{0,127}$/;
const TAG_WITH_DIGEST = /^\w[\w.-]{0,127}@sha256:[0-9a-f]+$/;

export function isImageTag(text: string): boolean {
  return TAG.test(text);
}

/** Whether some image could end with a colon and this text. */
export function isExpectable(text: string): boolean {
  return TAG.test(text) || TAG_WITH_DIGEST.test(text);
}

export function hasDigest(image: string): boolean {
  return image.includes('@');
}

/** The text after the last colon: the tag, or a digest's hex. A registry's port is neither. */
export function imageSuffix(image: string): string | undefined {
  const colon = image.lastIndexOf(':');
  const suffix = image.slice(colon + 1);
  return colon < 0 || suffix === '' || suffix.includes('/') ? undefined : suffix;
}

/** Clowder's own test, which knows nothing of tags and digests. */
export function satisfies(image: string, expectedTag: string): boolean {
  return image.endsWith(`:${expectedTag}`);
}
