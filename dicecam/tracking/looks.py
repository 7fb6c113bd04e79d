from dicecam.tracking.view import View as View
