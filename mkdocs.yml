site_name: Chalkproof
site_description: Regression and support vector machines, with every line of every derivation checked.
docs_dir: site
site_dir: build/site
theme: material
plugins: [chalkproof]
