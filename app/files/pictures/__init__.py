"""Reads the text in a picture with OCR, and paints over the values that were found in it.

`scan` is the way in. `reading` separates the `ink` from its background, pastes it on `sheets`, and has `tesseract` read
its `words`. Only `scan`, `images`, `painting` and `tesseract` can be imported without the `pictures` extra.
"""
