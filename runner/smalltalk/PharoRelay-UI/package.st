Package { #name : 'PharoRelay-UI' }
