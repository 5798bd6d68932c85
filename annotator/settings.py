INSTALLED_APPS = ["annotator"]
