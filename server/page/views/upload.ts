import { go, searchHref } from '../address.js';
import { ApiError, apiUrl, request } from '../api.js';
import { fill, h } from '../dom.js';
import { formatBytes } from '../format.js';
import { waiting } from '../parts/states.js';
import type { View } from '../view.js';

/** Sends a file once. Its search then opens by the key that the server gives it. */
export function upload(file: File): View {
  return async ({ main, info, signal }) => {
    const limit = info.limits.uploadBytes;
    // A browser that is still sending may never show the server's own refusal.
    if (file.size > limit) {
      const sizes = `${formatBytes(file.size)}; the limit is ${formatBytes(limit)}`;
      throw new ApiError('LIMIT_EXCEEDED', `${file.name} has ${sizes}`);
    }
    fill(main, waiting(`Reading ${file.name}`, h('p', {}, formatBytes(file.size))));
    const response = await request(apiUrl('uploads', { name: file.name }), {
      method: 'POST',
      headers: { 'content-type': 'application/octet-stream' },
      body: file,
      signal,
    });
    go(searchHref({ upload: (await response.json()).upload }));
  };
}
