# This file was automatically generated.
from flask import Blueprint

pages = Blueprint("pages", __name__)


@pages.route("/")
def home():
    return "home"
