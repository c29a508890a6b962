"""Raw cells become numbers, dates or categories, however people spell them."""
