# Windows shows notifications only under this id, which src-main/desktop/app.ts repeats.
appId: app.forge.desktop
artifactName: forge-${version}-${os}-${arch}.${ext}
icon: build/icons/icon.png
copyright: The Forge project
publish: null
electronLanguages: [en, en-US]

# The native modules ship Node-API binaries.
npmRebuild: false
files:
  - out/{main,preload,renderer}/**
  - '!**/node_modules/node-addon-api/**'
  - '!**/node_modules/{better-sqlite3,node-pty}/{deps,scripts,src,third_party,typings}'
  - '!**/node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
  - '!**/node_modules/node-pty/prebuilds/!(${platform}-${arch}){,/**}'
  - '!**/*.{map,pdb}'
# The system cannot load a library, or run node-pty's helper, from inside the archive.
asarUnpack: '**/prebuilds/**'

electronFuses:
  # The forge command, the search model and the sample agent run on the app's own Node.
  runAsNode: true
  # Off, this would also disable NODE_EXTRA_CA_CERTS, which a company's GitHub may need.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

linux:
  target: [tar.gz, AppImage, deb]
  # The deb puts this name on PATH, where `forge` is the command line.
  executableName: forge-desktop
  syncDesktopName: true
  category: Development
  maintainer: Forge
appImage:
  # The default is --no-sandbox.
  executableArgs: []
deb:
  packageName: forge-desktop
  recommends: [git]
# A deb cannot be built without a homepage, and Forge has none.
extraMetadata:
  homepage: https://forge.invalid

mac:
  target: dmg
  category: public.app-category.developer-tools

win:
  target: nsis
