"""The HTML report, the pages to label in, and the reasons that they share with the terminal and the notebook.

Python decides what there is to say (`notes`, `reasons`, `reliability`) and writes it into the page as JSON
(`page_data`). The files in `scripts` filter that, and draw one page of results at a time. `page` inlines them all.
"""
