site_name: Library
