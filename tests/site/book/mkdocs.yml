site_name: A small book
docs_dir: site
site_dir: build/site
theme: material
plugins: [chalkproof]
