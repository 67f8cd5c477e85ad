<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.watchpost.Watchpost</id>
  <name>Watchpost</name>
  <summary>Camera monitor that never hangs, and shows why</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Watchpost shows a wall of RTSP, MJPEG and USB cameras, records on motion and uploads the recordings.
      Every wait has a deadline that you can watch and change, and a picture that is not live says so.
    </p>
  </description>
  <launchable type="desktop-id">watchpost.desktop</launchable>
  <provides><binary>watchpost</binary></provides>
  <content_rating type="oars-1.1"/>
</component>
