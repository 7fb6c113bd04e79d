"""Reports of misread rolls: the video that is kept for them, their file, and their replay."""
