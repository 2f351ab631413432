const { APPIMAGE, APPDIR } = process.env

/**
 * The AppImage that this process runs from. Its contents are mounted in a new folder for each start, and
 * only for that long. The variables alone may be another app's, inherited through its terminal.
 */
export const appImage = APPDIR && process.execPath.startsWith(`${APPDIR}/`) ? APPIMAGE : undefined
